package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

var serviceHash = regexp.MustCompile(`(?m)(?:\(h|^   H)ash: ([0-9a-f]{64})`)

func serviceLearn(ctx context.Context, s *session, text string) (learnResult, error) {
	reply, err := s.Text(ctx, "memory_store", map[string]string{"content": text})
	if err != nil && strings.Contains(err.Error(), "Duplicate content") {
		return learnResult{}, nil
	}
	if err != nil {
		return learnResult{}, err
	}
	hash := serviceHash.FindStringSubmatch(reply)
	if hash == nil {
		return learnResult{}, fmt.Errorf("expected a hash, got %s", reply)
	}
	return learnResult{key: hash[1], isNew: true}, nil
}

func serviceRecall(ctx context.Context, s *session, query string, n int) (recallResult, error) {
	reply, err := s.Text(ctx, "memory_search", searchArgs{Query: query, Limit: n})
	if err != nil {
		return recallResult{}, err
	}
	result := recallResult{reply: reply}
	for _, hash := range serviceHash.FindAllStringSubmatch(reply, -1) {
		result.keys = append(result.keys, hash[1])
	}
	return result, expect(len(result.keys) > 0, "the nearest memories", reply)
}

// serviceBatches uses the service's Python API, which spares the scan of all vectors that follows each single store.
const serviceBatches = `
import asyncio, sys
from mcp_memory_service.config import SQLITE_VEC_PATH
from mcp_memory_service.models.memory import Memory
from mcp_memory_service.storage.sqlite_vec import SqliteVecMemoryStorage
from mcp_memory_service.utils.hashing import generate_content_hash

async def main():
    storage = SqliteVecMemoryStorage(SQLITE_VEC_PATH)
    await storage.initialize()
    storage.embedding_model._tokenizer.no_padding()  # the same vectors, sooner
    memories = [Memory(text, generate_content_hash(text), ["untagged"], "note") for text in sys.stdin.read().splitlines()]
    for i in range(0, len(memories), 16):
        for stored, why in await storage.store_batch(memories[i:i + 16]):
            assert stored, why
    await storage.close()

asyncio.run(main())
`

func serviceImport(_ context.Context, s peerEnv, texts []string) error {
	_, err := s.run(strings.Join(texts, "\n"), "python", "-c", serviceBatches)
	return err
}
