#include "tree.h"

#include <time.h>

#include "arena.h"
#include "tree_sitter_api.h"

// The Go binding sends every allocation through a callback into Go.
void use_own_allocator(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

typedef struct {
  const char *source;
  uint32_t size, reached;
  time_t deadline;
} input;

enum { max_tree_bytes = 160 << 20 };

// Past the deadline or the memory allowed, the source ends where the parser has got to, so that what it has read is kept.
static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  enum { chunk = 4096 };
  input *in = payload;
  if (time(NULL) > in->deadline || current_arena->total > max_tree_bytes) in->size = in->reached;
  if (offset >= in->size) {
    *length = 0;
    return "";
  }

  uint32_t left = in->size - offset;
  *length = left < chunk ? left : chunk;
  if (offset + *length > in->reached) in->reached = offset + *length;
  return in->source + offset;
}

// overdue cancels a parse that goes on although its source has ended, as recovery from errors can.
static bool overdue(TSParseState *state) {
  return time(NULL) > ((input *)state->payload)->deadline + 1 || current_arena->total > 2 * max_tree_bytes;
}

// flatten appends the node at the cursor and its descendants.
static void flatten(flat_tree *out, TSTreeCursor *cursor, int depth_left) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  TSPoint end = ts_node_end_point(node);
  flat_node *flat = &out->nodes[out->count++];
  *flat = (flat_node){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .line = ts_node_start_point(node).row + 1,
      .last_line = end.row + (end.column > 0), // a closing line break starts no further line
      .symbol = ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .named = ts_node_is_named(node),
      .extra = ts_node_is_extra(node),
  };
  if (depth_left == 0) {
    out->partial = true;
  } else if (ts_tree_cursor_goto_first_child(cursor)) {
    do flatten(out, cursor, depth_left - 1);
    while (ts_tree_cursor_goto_next_sibling(cursor));
    ts_tree_cursor_goto_parent(cursor);
  }
  flat->after = out->count;
}

flat_tree parse_flat(const void *language, const char *source, uint32_t size, int seconds, int max_depth) {
  flat_tree out = {.partial = true};
  input in = {.source = source, .size = size, .deadline = time(NULL) + seconds};
  arena memory = {0};
  current_arena = &memory;
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  TSInput reader = {.payload = &in, .read = read_chunk};
  TSParseOptions options = {.payload = &in, .progress_callback = overdue};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, reader, options);
  if (tree) {
    TSNode root = ts_tree_root_node(tree);
    out.nodes = calloc(ts_node_descendant_count(root) + 1, sizeof(flat_node));
    if (out.nodes) {
      out.count = 1;
      out.partial = in.size < size || ts_node_has_error(root);
      TSTreeCursor cursor = ts_tree_cursor_new(root);
      flatten(&out, &cursor, max_depth);
      ts_tree_cursor_delete(&cursor);
    }
  }
  ts_parser_delete(parser); // a grammar's scanner has memory of its own; the tree goes with the arena
  current_arena = NULL;
  arena_release(&memory);
  return out;
}
