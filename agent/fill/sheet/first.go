package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
)

func (s *Sheet) readFirst(data []byte) error {
	if len(data) > maxBytes {
		return errTooLarge
	}
	records, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).ReadAll()
	switch {
	case err != nil:
		return err
	case len(records) < 2:
		return errors.New("it has no rows")
	case len(records) > maxRows+1:
		return errTooManyRows
	}
	s.Columns = records[0]
	for i, cells := range records[1:] {
		s.Rows = append(s.Rows, Row{Number: i + 1, Line: i + 2, Cells: cells})
	}
	return nil
}
