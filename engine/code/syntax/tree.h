#include <stdbool.h>
#include <stdint.h>

// One node of a tree laid out in source order: its descendants are the nodes between it and `after`.
typedef struct {
  int32_t start, end, line, last_line, after;
  uint16_t symbol, field;
  bool named, extra;
} flat_node;

typedef struct {
  flat_node *nodes; // the root is at 1, so that 0 can mean none; the caller frees them
  int32_t count;
  bool partial;
} flat_tree;

void use_own_allocator(void);
flat_tree parse_flat(const void *language, const char *source, uint32_t size, int seconds, int max_depth);
