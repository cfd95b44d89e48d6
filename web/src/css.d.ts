// A view imports its own styles, and the build gathers them.
declare module "*.css";
