package controls

// Copied is what a copy took, and where it stood. That tells a list that is copied again from another with like data.
type Copied struct {
	Items []CopiedItem
	CopiedFrom
}

// CopiedFrom is the document of a copy's first item, at that moment.
type CopiedFrom struct {
	// Document is new for each load, and Address is without secrets.
	Document string `json:"-"`
	Address  string `json:"address"`
	// Presses counts the clicks, keys and choices that it has had, but for the keys that scroll.
	Presses int `json:"presses"`
	// Words is a hash of all its text.
	Words int `json:"words"`
}

// CopiedItem is a line, a link or a row.
type CopiedItem struct {
	Text string `json:"text"`
	// Element numbers its element in the Document. It is 0 for an item that a walk came by.
	Element int `json:"element"`
	// Top and Left are where it would stand if nothing were scrolled.
	Top  int `json:"top"`
	Left int `json:"left"`
	// IsHead is set for a row of a table's head.
	IsHead bool `json:"isHead"`
}

func textsOf(items []CopiedItem) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return texts
}

// withTexts gives items their redacted texts. If a secret has joined some, only their order is left of their places.
func withTexts(items []CopiedItem, texts []string) []CopiedItem {
	redacted := make([]CopiedItem, len(texts))
	for i, text := range texts {
		if redacted[i] = (CopiedItem{Top: 10 * i}); len(items) == len(texts) {
			redacted[i] = items[i]
		}
		redacted[i].Text = text
	}
	return redacted
}
