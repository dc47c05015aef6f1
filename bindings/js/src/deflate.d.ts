declare module "*.deflate" {
  const bytes: Uint8Array;
  export default bytes;
}
