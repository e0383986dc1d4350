// Package scaffold writes the files that a user begins with, and overwrites none.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed project demo
var files embed.FS

// Values are what the files are filled in with.
type Values struct {
	// URL is the start page of the sample test, and Version that of fovea for go install.
	URL, Version string
}

// File is one that is to be there.
type File struct {
	Path string `json:"path"`
	// Written is false if something was there already.
	Written bool `json:"written"`
}

// Project writes a sample test, a CI job, and a skill in each of the two places where coding agents look for one.
func Project(dir string, values Values) ([]File, error) {
	return write(dir, values, [][2]string{
		{"project/sample.yaml.tmpl", "tests/fovea/sample.yaml"},
		{"project/fovea.yml.tmpl", ".github/workflows/fovea.yml"},
		{"project/SKILL.md", ".agents/skills/fovea/SKILL.md"},
		{"project/SKILL.md", ".claude/skills/fovea/SKILL.md"},
	})
}

// Demo writes a test with its recordings, and a sheet with what a fill has learned of its form, for the demo site.
func Demo(dir string, values Values) ([]File, error) {
	return write(dir, values, [][2]string{
		{"demo/cabins.yaml.tmpl", "cabins.yaml"}, {"demo/cabins.fovea", "cabins.fovea"}, {"demo/guests.csv", "guests.csv"},
		{"demo/learned.json.tmpl", "bookings/learned.json"},
	})
}

// write takes pairs of an embedded file or folder and its place in dir.
func write(dir string, values Values, pairs [][2]string) (made []File, _ error) {
	for _, pair := range pairs {
		path := filepath.Join(dir, filepath.FromSlash(pair[1]))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return made, err
		}
		err := create(pair[0], path, values)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return made, fmt.Errorf("cannot write %s: %w", path, err)
		}
		made = append(made, File{path, err == nil})
	}
	return made, nil
}

// create fails with fs.ErrExist if anything is at path, even a link that leads nowhere.
func create(source, path string, values Values) error {
	if info, err := fs.Stat(files, source); err == nil && info.IsDir() {
		folder, err := fs.Sub(files, source)
		if err == nil {
			err = os.Mkdir(path, 0o777)
		}
		if err != nil {
			return err
		}
		return os.CopyFS(path, folder)
	}
	text, err := content(source, values)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

func content(source string, values Values) ([]byte, error) {
	text, err := files.ReadFile(source)
	if err != nil || !strings.HasSuffix(source, ".tmpl") {
		return text, err
	}
	form, err := template.New(source).Delims("[[", "]]").Parse(string(text)) // The files have {{slots}} of their own.
	if err != nil {
		return nil, err
	}
	var filled bytes.Buffer
	err = form.Execute(&filled, values)
	return filled.Bytes(), err
}
