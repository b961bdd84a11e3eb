export default function setup() {
  for (const name of ["TEST_DATABASE_URL", "TEST_REDIS_URL"]) {
    if (process.env.CI && !process.env[name]) throw new Error(`CI must set ${name}.`);
  }
}
