import { callbackPage, connectPage } from "./connect.tsx";

export const PERSONAL_PAGES = [connectPage, callbackPage];
