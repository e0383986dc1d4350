package model

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
)

const emptyPicture = "data:image/jpeg;base64,"

// pictureSlot ends where a picture's bytes belong. No text can forge it, since a quote inside
// a JSON string is escaped, and the schema comes after the last picture.
var pictureSlot = []byte(`url":"` + emptyPicture)

// requestBody is a request's JSON with the pictures kept apart. They are encoded straight
// into the connection's buffer, so the whole body never exists in memory.
type requestBody struct {
	skeleton []byte
	pictures [][]byte
}

func (b requestBody) size() int64 {
	size := len(b.skeleton)
	for _, picture := range b.pictures {
		size += base64.StdEncoding.EncodedLen(len(picture))
	}
	return int64(size)
}

func (b requestBody) open() io.ReadCloser {
	var readers []io.Reader
	rest := b.skeleton
	for _, picture := range b.pictures {
		end := bytes.Index(rest, pictureSlot) + len(pictureSlot)
		// The small buffer serves reads too short for a base64 group. Longer ones bypass it.
		readers = append(readers, bytes.NewReader(rest[:end]), bufio.NewReaderSize(&base64Reader{picture}, 16))
		rest = rest[end:]
	}
	return io.NopCloser(io.MultiReader(append(readers, bytes.NewReader(rest))...))
}

// base64Reader encodes its data as it is read. Each read needs room for 4 bytes.
type base64Reader struct{ data []byte }

func (r *base64Reader) Read(p []byte) (int, error) {
	if len(r.data) == 0 {
		return 0, io.EOF
	}
	n := min(len(p)/4*3, len(r.data))
	base64.StdEncoding.Encode(p, r.data[:n])
	r.data = r.data[n:]
	return base64.StdEncoding.EncodedLen(n), nil
}
