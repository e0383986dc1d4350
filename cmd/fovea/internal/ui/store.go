package ui

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/fovea-agent/fovea/history/disk"
)

// store is a value in a JSON file. It is read anew each time, since another window may have changed it.
type store[T any] struct {
	path string
	mu   sync.Mutex
}

func (s *store[T]) load() (value T, err error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s cannot be read; repair it, or delete it to start afresh: %w", s.path, err)
	}
	return value, nil
}

// change never writes over a file that it could not read.
func (s *store[T]) change(edit func(*T)) (T, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, err := s.load()
	if err != nil {
		return value, err
	}
	edit(&value)
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return value, err
	}
	return value, disk.ReplaceJSON(s.path, value)
}
