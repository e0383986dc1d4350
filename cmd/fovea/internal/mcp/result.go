package mcp

import (
	"fmt"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/remote"
)

// longestCopy is how many bytes of a copy go into the caller's context.
const longestCopy = 40_000

// refusedLine begins the result of a call that was not all done.
const refusedLine = "Not done.\n"

// shown makes a tool's result of an Observation. It is never an error, since clients drop an error's
// picture, put it into the context as text, or pass it to an API that refuses it.
func shown(seen remote.Observation, err error) (*sdk.CallToolResult, error) {
	if err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{}
	text := seen.Text + describeCopy(seen.Copied)
	if seen.Refused {
		text = refusedLine + text
	}
	for _, part := range seen.Pictures {
		if text = strings.TrimPrefix(text+"\n"+part.Text, "\n"); part.Picture != nil {
			result.Content = append(result.Content, &sdk.TextContent{Text: text}, &sdk.ImageContent{MIMEType: "image/jpeg", Data: part.Picture.JPEG})
			text = ""
		}
	}
	return result, nil
}

// describeCopy quotes each item, so that none can pass for a notice.
func describeCopy(items []string) string {
	var text strings.Builder
	room := longestCopy
	for i, item := range items {
		quoted := strconv.Quote(item)
		if len(quoted) > room {
			fmt.Fprintf(&text, "\nCopied: %s…\nThat is cut short at item %d of %d. Copy a smaller box for the rest.",
				strings.ToValidUTF8(quoted[:max(room, 0)], ""), i+1, len(items))
			break
		}
		n, _ := text.WriteString("\nCopied: " + quoted)
		room -= n
	}
	return text.String()
}

func said(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}
