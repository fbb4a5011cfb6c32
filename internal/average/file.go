package average

import (
	"io"
	"os"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/mpi"
)

// File is where a fix writes, if it has a Path. Rank 0 writes each block at once, and every rank learns of a failure.
type File struct {
	Path              string
	Append, Overwrite bool
	Titles            [3]*string // nil for the usual line

	comm  *mpi.Comm
	file  *os.File
	start int64 // of what Overwrite replaces
}

// Open writes the header, given its usual lines.
func (f *File) Open(s *system.System, titles ...string) error {
	f.comm = s.Comm
	return f.onRoot(func() (err error) {
		flags, header := os.O_WRONLY|os.O_CREATE|os.O_APPEND, ""
		if !f.Append {
			flags |= os.O_TRUNC
		}
		if f.file, err = s.Disk.OpenFile(f.Path, flags); err != nil {
			return err
		}
		for k, title := range titles {
			if k < len(f.Titles) && f.Titles[k] != nil {
				title = *f.Titles[k]
			}
			header += title + "\n"
		}
		if _, err = f.file.WriteString(header); err == nil && f.Overwrite {
			f.start, err = f.file.Seek(0, io.SeekEnd)
		}
		return err
	})
}

func (f *File) onRoot(action func() error) (err error) {
	if f.Path == "" {
		return nil
	}
	if f.comm.Rank() == 0 {
		err = action()
	}
	return f.comm.Agree(err)
}

// write asks for the text only where it is needed.
func (f *File) write(block func() []byte) error {
	return f.onRoot(func() (err error) {
		if f.Overwrite {
			err = f.file.Truncate(f.start)
		}
		if err == nil {
			_, err = f.file.Write(block())
		}
		return err
	})
}

// Close implements fix.Closer. Nothing is left to write.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close()
	}
}

// UsualFormat is that of a value in a file.
func UsualFormat() cformat.Format { return cformat.Must(" %g") }

func appendValues(text []byte, format cformat.Format, values ...float64) []byte {
	for _, value := range values {
		text = format.AppendFloat(text, value)
	}
	return text
}
