// In place of the modules that use files, whatever name is asked of them.
function absent() {
  throw new Error("this reads or writes a file, which parselab does only under Deno");
}
module.exports = Object.create(new Proxy({}, { get: () => absent }));
