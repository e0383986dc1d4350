package mcp

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/history"
)

// longestCopy is how many bytes of a copy go into the caller's context.
const longestCopy = 40_000

// shown makes a tool's result of an Observation.
func shown(seen remote.Observation, err error) (*sdk.CallToolResult, error) {
	if err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{IsError: seen.Refused}
	text := seen.Text + describeCopy(seen.Copied)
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

// reported adds a task's ending to the result that shows its last screen. The text is for
// clients that pass no structured content on.
func reported(ending history.Result, result *sdk.CallToolResult) (*sdk.CallToolResult, error) {
	text, err := json.Marshal(ending)
	if err != nil {
		return nil, err
	}
	result.Content = append([]sdk.Content{&sdk.TextContent{Text: string(text)}}, result.Content...)
	result.StructuredContent, result.IsError = json.RawMessage(text), ending.Status != history.Success
	return result, nil
}
