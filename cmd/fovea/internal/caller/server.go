package caller

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/history/disk"
)

// DefaultIdle is how long a job waits for an answer before it ends.
const DefaultIdle = 15 * time.Minute

// folderVariable tells a process that it is a job, and where its folder is.
const folderVariable = "_FOVEA_JOB"

// Server is a job's own side. It implements remote.Caller.
type Server struct {
	folder folder
	live   *flock.Flock
	idle   time.Duration
	cancel context.CancelCauseFunc

	// turn is held for the length of a request, and guards the rest.
	turn  chan struct{}
	count int
	// instructed are the instructions that the caller has had, and task is that of the last request.
	instructed []string
	task       string
}

// Inherit returns the Server of a process that Start has started, or else nil.
func Inherit() *Server {
	dir := os.Getenv(folderVariable)
	if dir == "" {
		return nil
	}
	_ = os.Unsetenv(folderVariable) // A command that the job runs is no job. This cannot fail for a variable that is set.
	f := folder(dir)
	return &Server{folder: f, live: flock.New(f.path(liveLock), flock.SetPermissions(0o600)), turn: make(chan struct{}, 1)}
}

// Open makes the job known. The context that it returns ends when the job is stopped, or when a request has waited for idle.
func (s *Server) Open(ctx context.Context, summary Summary, idle time.Duration) (context.Context, error) {
	if err := s.live.Lock(); err != nil {
		return nil, fmt.Errorf("lock the job's folder: %w", err)
	}
	ctx, s.cancel = context.WithCancelCause(ctx)
	s.idle = idle
	go func() {
		_, _ = poll.Until(ctx, forever, 5*pollInterval, func() (bool, error) { return s.folder.has(stopFile) || !s.folder.has(liveLock), nil })
		s.cancel(nil)
	}()
	summary.ID, summary.Started = s.folder.id(), time.Now()
	return ctx, write(s.folder, summaryFile, summary)
}

// Close leaves the job's ending for whoever asks next, and removes its pictures.
func (s *Server) Close(ending Ending) error {
	pictures, err := fs.Glob(os.DirFS(string(s.folder)), "*.png")
	for _, name := range pictures {
		err = errors.Join(err, s.folder.remove(name))
	}
	return errors.Join(write(s.folder, endingFile, ending), err, s.live.Close())
}

// Ask implements remote.Caller. Requests take turns.
func (s *Server) Ask(ctx context.Context, asked remote.Request) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	request, err := s.compose(asked)
	if err == nil {
		err = write(s.folder, requestFile, request)
	}
	if err != nil {
		return err
	}
	answered, err := poll.Until(ctx, s.idle, pollInterval, func() (bool, error) { return s.receive(request.ID, asked.Take) })
	if answered {
		return err
	}
	if err == nil {
		s.cancel(fmt.Errorf("%w in %s (--model-timeout)", remote.ErrUnanswered, s.idle))
		err = context.Canceled
	}
	return errors.Join(err, s.folder.remove(requestFile))
}

// compose leaves out of the text what the caller has been told already.
func (s *Server) compose(asked remote.Request) (Request, error) {
	s.count++
	request := Request{ID: s.folder.requestID(s.count), Kind: asked.Kind}
	instructions, task := asked.Instructions, asked.Task
	if slices.Contains(s.instructed, instructions) {
		instructions = ""
	} else {
		s.instructed = append(s.instructed, instructions)
	}
	if asked.Continues && task == s.task {
		task = ""
	}
	s.task = asked.Task
	news := []string{asked.News}
	for _, part := range asked.Pictures {
		if part.Picture == nil {
			news = append(news, part.Text)
			continue
		}
		name := fmt.Sprintf("%d-%d.png", s.count, len(request.Pictures)+1)
		if err := savePNG(s.folder.path(name), part.Picture.JPEG); err != nil {
			return request, err
		}
		request.Pictures = append(request.Pictures, Picture{part.Text, s.folder.path(name)})
	}
	request.Text, request.Whole = lines(instructions, task, lines(news...)), lines(asked.Instructions, asked.Task, lines(news...))
	return request, nil
}

// lines joins texts, without their empty lines.
func lines(texts ...string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(texts, "\n"), func(r rune) bool { return r == '\n' }), "\n")
}

// savePNG writes the one format that every agent's file viewer shows.
func savePNG(path string, picture []byte) error {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return err
	}
	// The encoder is several times as fast on this layout.
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Bounds(), decoded, image.Point{}, draw.Src)
	return disk.Replace(path, func(file io.Writer) error {
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, pixels)
	})
}

// receive reports whether a reply has come that answers the request.
func (s *Server) receive(id string, take func([]string) error) (bool, error) {
	given, err := read[reply](s.folder, replyFile)
	if given == nil {
		return false, err
	}
	refusal := errStale(given.Request, id)
	if given.Request == id {
		refusal = take(given.Parts)
	}
	if refusal == nil {
		err = s.folder.remove(requestFile)
	} else {
		err = write(s.folder, refusalFile, refusal.Error())
	}
	return refusal == nil, errors.Join(err, s.folder.remove(replyFile))
}

func errStale(given, open string) error {
	return fmt.Errorf("request %s is not open; its job waits at %s, which \"fovea jobs %[2]s\" shows", given, open)
}
