# The full image has the compiler that the native modules need. Alpine will not do: the model's
# runtime is built for glibc.
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
# Without `prepare`, which needs the sources, this slow step stays cached while they change.
RUN npm pkg delete scripts.prepare && npm ci
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/catalog catalog
COPY --from=build /app/embeddings embeddings
COPY --from=build /app/dist dist
RUN chmod +x dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/radar-mcp \
  && install -d -o node -g node /data

# Every command then finds the same data and model without options.
ENV XDG_DATA_HOME=/data RADAR_MODEL_CACHE=/data/models
USER node
VOLUME /data
EXPOSE 7373
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7373/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["radar-mcp"]
CMD ["serve", "--host", "0.0.0.0"]
