package terminal

import (
	"os"
	"testing"
)

func TestAReaderThatLeftIsToldFromOtherFailuresToWrite(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	if _, err := writer.WriteString("answer"); !ReaderLeft(err) {
		t.Errorf("a write with no reader gave %v, which did not count", err)
	}
	_ = writer.Close()
	if _, err := writer.WriteString("answer"); ReaderLeft(err) {
		t.Errorf("a write to a closed file gave %v, which counted", err)
	}
}
