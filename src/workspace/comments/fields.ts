import { z } from "zod";

export const body = z
  .string()
  .max(10_000)
  .refine((text) => text.trim() !== "", "must not be blank");
