package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"strings"
)

// cellHash stands for a cell, and is 0 for an empty one. Ledgers store it, so it is part of their format.
// Its low bits hash the exact text, and the others what is left of it when its spelling is ignored.
type cellHash uint64

const spellingBits = 1<<20 - 1

// value is the same for cells that differ only in case, in spacing or in the format of a number.
func (h cellHash) value() cellHash { return h &^ spellingBits }

func (h cellHash) exact() cellHash { return h }

func hashCell(cell string) cellHash {
	if cell == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(plainSpelling(cell)))
	return cellHash(binary.BigEndian.Uint64(sum[:])).value() | cellHash(crc32.ChecksumIEEE([]byte(cell))&spellingBits)
}

func hashCells(cells []string) []cellHash {
	hashes := make([]cellHash, len(cells))
	for i, cell := range cells {
		hashes[i] = hashCell(cell)
	}
	return hashes
}

var (
	// amount has a sign, the digits with their marks, and a percent sign.
	amount = regexp.MustCompile(`^([-(]?)\+?\p{Sc}?(-?)(\d[\d.,']*)(%?)\p{Sc}?\)?$`)
	// notations have the whole part and the decimals. The first that fits counts, so 1,234 is whole and 1.234 is not.
	notations = []*regexp.Regexp{
		regexp.MustCompile(`^(\d+|\d{1,3}(?:[,']\d{3})+)(?:\.(\d+))?$`),
		regexp.MustCompile(`^(\d+|\d{1,3}(?:\.\d{3})+)(?:,(\d+))?$`),
	}
	groupMarks = strings.NewReplacer(",", "", ".", "", "'", "")
)

func plainSpelling(cell string) string {
	text := strings.ToLower(strings.Join(strings.Fields(cell), ""))
	m := amount.FindStringSubmatch(text)
	for i := 0; m != nil && i < len(notations); i++ {
		if parts := notations[i].FindStringSubmatch(m[3]); parts != nil {
			sign := strings.Replace(m[1], "(", "-", 1) + m[2]
			return sign + strings.TrimLeft(groupMarks.Replace(parts[1]), "0") + "." + strings.TrimRight(parts[2], "0") + m[4]
		}
	}
	return text
}
