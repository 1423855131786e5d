//===- Preload.S - What LD_PRELOAD names ----------------------------------===//
//
// A library with nothing in it, which any loader accepts. CMakeLists.txt says
// how it brings in the sampler.
//
//===----------------------------------------------------------------------===//

  .section .note.GNU-stack, "", @progbits
