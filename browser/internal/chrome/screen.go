package chrome

import (
	"image"

	"github.com/chromedp/cdproto/page"
)

const jpegQuality = 80

// WindowFrame is the room that a window needs around its page, for the tab strip and the toolbar.
var WindowFrame = image.Pt(16, 100)

// Screenshot returns the parameters of a capture. A nil clip is the viewport.
func Screenshot(clip *page.Viewport) page.CaptureScreenshotParams {
	return page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(jpegQuality)), OptimizeForSpeed: new(true), Clip: clip,
	}
}
