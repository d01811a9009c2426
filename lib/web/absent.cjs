// In place of Node's modules, whatever name is asked of them. Only code that uses files calls one.
function absent() {
  throw new Error("this reads or writes a file, which parselab does only under Deno");
}
module.exports = Object.create(new Proxy({}, { get: () => absent }));
