package ui

import (
	"mime"
	"net/http"
	"os"
	"path"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func (s *Server) serveRunFile(w http.ResponseWriter, r *http.Request) {
	dir, _ := s.runDir(r.PathValue("name")) // Without a folder, no file is found.
	serveFile(w, r, dir, r.PathValue("file"))
}

// serveOutput serves the folder of the latest job.
func (s *Server) serveOutput(w http.ResponseWriter, r *http.Request) {
	now, _ := s.stateStore.peek()
	serveFile(w, r, now.dir, r.PathValue("file"))
}

// serveFile shows reports and their pictures, and has anything else downloaded. A site may have
// chosen the content of either.
func serveFile(w http.ResponseWriter, r *http.Request, dir, name string) {
	w.Header().Set("Content-Security-Policy", filePolicy)
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		http.Error(w, "That file is no longer there.", http.StatusNotFound)
		return
	}
	defer file.Close()
	folder := path.Base(path.Dir(name))
	switch wasDownloaded := folder == history.DownloadsDir || folder == fill.FilesDir; {
	case !wasDownloaded && path.Base(name) == history.ReportFile:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = report.Reword(w, file, func(text string) string { return inWindowWords(withoutFlags(text)) }) // The viewer may have left.
		return
	case !wasDownloaded && path.Ext(name) == ".jpg":
		w.Header().Set("Content-Type", "image/jpeg")
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	}
	http.ServeContent(w, r, "", time.Time{}, file)
}
