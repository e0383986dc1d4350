package chrome

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// pieceSize is the most of a file that one message carries, so that other messages get their turn.
const pieceSize = 1 << 20

//go:embed append.js
var appendScript string

// piece is the argument of append.js.
type piece struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes []byte `json:"base64"`
}

// resolveBlob is missing from cdproto.
var resolveBlob = cdp.Command[blobObject, blobID]{Method: "IO.resolveBlob"}

type (
	blobObject struct {
		ObjectID runtime.RemoteObjectID `json:"objectId"`
	}
	blobID struct {
		UUID string `json:"uuid"`
	}
)

// SendFile makes content the file of an empty file input, in a Chrome that may not see our disk.
func SendFile(ctx context.Context, s devtools.Session, input runtime.RemoteObjectID, name string, content io.Reader) error {
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
	buffer := make([]byte, pieceSize)
	for {
		n, err := io.ReadFull(content, buffer)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if _, err = callOn(ctx, s, input, appendScript, piece{Name: name, Type: kind, Bytes: buffer[:n]}); err != nil || n < pieceSize {
			return err
		}
	}
}

// TempPath names a folder that does not exist yet, where an attached Chrome may write.
func (c *Chrome) TempPath() string {
	name := "fovea-downloads-" + rand.Text()
	if c.OS() == "windows" {
		return `C:\Windows\Temp\` + name
	}
	return "/tmp/" + name
}

// FetchFile copies a file from Chrome's disk, which may not be ours. It must have the given size.
func (c *Chrome) FetchFile(ctx context.Context, path string, size int64, to io.Writer) error {
	opening, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	page, err := c.openHiddenPage(opening, "")
	if err != nil {
		return err
	}
	defer page.Close()
	stream, err := page.openFile(opening, path)
	if err != nil {
		return err
	}
	for left := size; left > 0; {
		reading, cancel := context.WithTimeout(ctx, answerLimit)
		got, err := devtools.Call(reading, page.Session, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: min(left, pieceSize)})
		if cancel(); err != nil {
			return err
		}
		if n := int64(len(got.Data)); n == 0 || n > left {
			return fmt.Errorf("the file there does not have the %d bytes that were announced", size)
		}
		if _, err := to.Write(got.Data); err != nil {
			return err
		}
		left -= int64(len(got.Data))
	}
	return nil
}

// openFile goes by way of a file input, since DevTools can read only what a page holds.
func (p *HiddenPage) openFile(ctx context.Context, path string) (cdpio.StreamHandle, error) {
	input, err := p.evaluate(ctx, `self.input = Object.assign(document.createElement('input'), {type: 'file'})`)
	if err != nil {
		return "", err
	}
	if err := devtools.Send(p.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{path}, ObjectID: input}).Err(ctx); err != nil {
		return "", err
	}
	file, err := p.evaluate(ctx, `input.files[0]`)
	if err != nil {
		return "", err
	}
	blob, err := devtools.Call(ctx, p.Session, resolveBlob, blobObject{ObjectID: file})
	return cdpio.StreamHandle("blob:" + blob.UUID), err
}
