// The layout of an image: compiled code that only the build which wrote it can read.
//
// It starts with an image_header. Numbers elsewhere are LEB128. A function has a head, which is
// enough to make a closure, and a body, whose constants include the heads of the functions in it.
// An atom is the engine's own number if that is the same in every process, and otherwise
// JS_ATOM_END plus its index in the image's table.
#ifndef GYRE_ENGINE_IMAGE_H
#define GYRE_ENGINE_IMAGE_H

typedef struct {
  uint32_t root;  // where the module's tables are, if it is one, and then the top function's head
  uint32_t atoms; // where the table is: the place of each one's text, as a uint32_t
  uint32_t atom_count;
} image_header;

typedef enum {
  CONSTANT_PRIMITIVE,
  CONSTANT_FUNCTION,
  CONSTANT_TEMPLATE,
} constant_kind;

// A function's bit fields are copied as they lie.
enum {
  FUNCTION_FLAGS_START = sizeof(JSGCObjectHeader),
  FUNCTION_FLAGS_SIZE = offsetof(JSFunctionBytecode, byte_code_buf) - FUNCTION_FLAGS_START,
};

static inline bool has_atom_operand(uint8_t opcode) {
  switch (short_opcode_info(opcode).fmt) {
  case OP_FMT_atom:
  case OP_FMT_atom_u8:
  case OP_FMT_atom_u16:
  case OP_FMT_atom_label_u8:
  case OP_FMT_atom_label_u16: return true;
  default: return false;
  }
}

#endif
