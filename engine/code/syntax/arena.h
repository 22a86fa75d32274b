// Tree-sitter allocates for every node. While a thread parses, it takes from blocks that are then freed whole.
#include <stdlib.h>
#include <string.h>

enum { grain = 16, small_classes = 32, all_classes = 64, block_bytes = 64 << 10 };

typedef struct {
  void *blocks; // each starts with a pointer to the one before
  char *next, *end;
  size_t total;
  void *spare[all_classes]; // freed pieces by size class, each starting with a pointer to the next
} arena;

static _Thread_local arena *current_arena;

static size_t class_bytes(size_t class) {
  return class <= small_classes ? class * grain : (size_t)small_classes * grain << (class - small_classes);
}

static char *add_block(arena *a, size_t size) {
  void **block = malloc(size + grain);
  if (!block) abort(); // as tree-sitter's own allocator does
  *block = a->blocks;
  a->blocks = block;
  a->total += size;
  return (char *)block + sizeof(uint64_t);
}

// A piece follows eight bytes that hold its class.
static void *arena_malloc(size_t size) {
  arena *a = current_arena;
  if (!a) return malloc(size);
  size += sizeof(uint64_t);
  size_t class = (size + grain - 1) / grain;
  if (class > small_classes)
    for (class = small_classes; class_bytes(class) < size;) class++;
  void *piece = a->spare[class];
  if (piece) {
    a->spare[class] = *(void **)piece;
    return piece;
  }
  size = class_bytes(class);
  uint64_t *header;
  if (size > block_bytes / 8) {
    header = (uint64_t *)add_block(a, size);
  } else {
    if (size > (size_t)(a->end - a->next)) {
      a->next = add_block(a, block_bytes);
      a->end = a->next + block_bytes;
    }
    header = (uint64_t *)a->next;
    a->next += size;
  }
  *header = class;
  return header + 1;
}

static void arena_free(void *piece) {
  arena *a = current_arena;
  if (!a) {
    free(piece);
  } else if (piece) {
    void **spare = &a->spare[((uint64_t *)piece)[-1]];
    *(void **)piece = *spare;
    *spare = piece;
  }
}

static void *arena_calloc(size_t count, size_t size) {
  return current_arena ? memset(arena_malloc(count * size), 0, count * size) : calloc(count, size);
}

static void *arena_realloc(void *piece, size_t size) {
  if (!current_arena) return realloc(piece, size);
  if (!piece) return arena_malloc(size);
  size_t room = class_bytes(((uint64_t *)piece)[-1]) - sizeof(uint64_t);
  if (size <= room) return piece;
  void *moved = memcpy(arena_malloc(size), piece, room);
  arena_free(piece);
  return moved;
}

static void arena_release(arena *a) {
  while (a->blocks) {
    void *before = *(void **)a->blocks;
    free(a->blocks);
    a->blocks = before;
  }
}
