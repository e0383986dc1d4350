package sheet

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// meaning is what a number format makes of a number.
type meaning uint8

const (
	plainNumber  meaning = iota
	paddedNumber         // 00000 or 0.00
	maskedNumber         // 000-00-0000
	percentage
	calendarDate
	timeOfDay
	duration // [h]:mm
)

// formats turns a workbook's stored values into the text that they stand for.
type formats struct {
	book     *excelize.File
	meanings map[int]meaning // by style
	from1904 bool
	// uncomputed is set by programs that write formulas with 0 in place of their values.
	uncomputed bool
}

func newFormats(book *excelize.File) (*formats, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	calculation, err := book.GetCalcProps()
	return &formats{
		book: book, meanings: map[int]meaning{},
		from1904:   properties.Date1904 != nil && *properties.Date1904,
		uncomputed: calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad,
	}, err
}

func (f *formats) meaning(c storedCell) meaning {
	m, known := f.meanings[c.style]
	if !known {
		if style, err := f.book.GetStyle(c.style); err == nil && style.CustomNumFmt != nil {
			m = customMeaning(*style.CustomNumFmt)
		} else if err == nil {
			m = builtInMeaning(style.NumFmt)
		}
		f.meanings[c.style] = m
	}
	return m
}

// builtInMeaning knows the formats of ECMA-376, part 1, 18.8.30.
func builtInMeaning(id int) meaning {
	switch {
	case id == 2:
		return paddedNumber
	case id == 9, id == 10:
		return percentage
	case 18 <= id && id <= 21, id == 32, id == 33:
		return timeOfDay
	case 45 <= id && id <= 47:
		return duration
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return calendarDate
	}
	return plainNumber
}

var (
	formatLiteral = lazyPattern(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]`)
	elapsedTime   = lazyPattern(`\[(h+|m+|s+)\]`)
)

func customMeaning(code string) meaning {
	code = strings.ToLower(code)
	bare := formatLiteral().ReplaceAllString(code, "")
	switch {
	case elapsedTime().MatchString(code):
		return duration
	case strings.ContainsAny(bare, "yd"):
		return calendarDate
	case strings.Contains(bare, "h"):
		return timeOfDay
	case strings.Contains(bare, "s"):
		return duration
	case strings.Contains(bare, "m"):
		return calendarDate
	case strings.Contains(bare, "%"):
		return percentage
	case strings.ContainsAny(bare, ",?") || !strings.ContainsAny(bare, "0#"):
		return plainNumber
	case strings.Trim(code, "0#.") == "":
		return paddedNumber
	case !strings.Contains(bare, "."):
		return maskedNumber
	}
	return plainNumber
}

// needsDisplay reports whether read wants c as a spreadsheet shows it, which is slow to work out.
func (f *formats) needsDisplay(c storedCell) bool {
	m := f.meaning(c)
	return (c.dataType == "" || c.dataType == "n") && (m == paddedNumber || m == maskedNumber || m == duration)
}

// read returns a cell's text, given what excelize made of it.
func (f *formats) read(c storedCell, shown string) (string, kind) {
	switch {
	case c.hasFormula && (!c.hasValue || c.value == "" && c.dataType != "str" || c.value == "0" && c.dataType == "" && f.uncomputed):
		return "=" + c.formula, uncomputedKind
	case c.dataType == "e":
		return c.value, errorKind
	case c.dataType == "b":
		return strings.ToUpper(strconv.FormatBool(c.value == "1" || c.value == "true")), textKind
	case c.dataType == "d":
		return c.value, textKind
	}
	n, err := strconv.ParseFloat(c.value, 64)
	if err != nil || c.dataType != "" && c.dataType != "n" {
		return strings.ReplaceAll(shown, "\r\n", "\n"), textKind
	}
	plain, cut := decimal(c.value, n)
	if cut {
		return plain, cutKind
	}
	// A format may add zeros and punctuation. Where it would round, the stored number is used.
	switch m := f.meaning(c); m {
	case calendarDate, timeOfDay:
		if text, ok := f.moment(n, m); ok {
			return text, dateKind
		}
	case duration:
		return shown, textKind
	case percentage:
		percent, _ := decimal("", n*100)
		return percent + "%", numberKind
	case paddedNumber:
		if bareDigits(shown) == bareDigits(plain) {
			return shown, numberKind
		}
	case maskedNumber:
		if strings.Contains(strings.Map(keepDigit, shown), plain) {
			return shown, textKind
		}
	}
	return plain, numberKind
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// bareDigits strips a decimal number of the zeros that do not change it.
func bareDigits(number string) string {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	return strings.TrimLeft(whole, "0") + "." + strings.TrimRight(fraction, "0")
}

// decimal writes n without an exponent, and without the noise beyond the 15 digits that Excel
// keeps. It reports whether n looks like a longer number, such as a card's, that lost its end.
func decimal(stored string, n float64) (text string, cut bool) {
	const keptDigits = 15
	if math.Abs(n) < 1e15 {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', keptDigits, 64), 64)
		return strconv.FormatFloat(n, 'f', -1, 64), false
	}
	text, exact := stored, true
	if strings.ContainsAny(stored, ".eE") || stored == "" {
		text, exact = strconv.FormatFloat(n, 'f', -1, 64), math.Abs(n) < 1<<53
	}
	significant := len(strings.Trim(text, "-0"))
	round := significant < keptDigits-2 // such as 1230000000000000
	return text, !round && (significant <= keptDigits || !exact)
}

// moment reads a count of days.
func (f *formats) moment(serial float64, m meaning) (string, bool) {
	const (
		daySeconds = 24 * 60 * 60
		lastSerial = 2958465 // 9999-12-31
		leapDay    = 60      // Excel counts a 29 February 1900, which never was
	)
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if f.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < leapDay {
		epoch = epoch.AddDate(0, 0, 1)
	}
	at := time.Unix(epoch.Unix()+int64(math.Round(serial*daySeconds)), 0).UTC()
	switch {
	case serial < 0 || serial >= lastSerial+1:
		return "", false
	case serial < 1 && m == timeOfDay:
		return strings.TrimSuffix(at.Format(time.TimeOnly), ":00"), true
	case serial < 1 && !f.from1904:
		return "", false
	}
	return at.Format(time.DateOnly) + isoClock(at, ""), true
}
