package command

import (
	"errors"

	"github.com/lmp-go/lmp-go/internal/files"
)

// TakeLastFrame draws the particles for the report, if one is wanted and they can be drawn. It is collective.
func (s *Session) TakeLastFrame() {
	const size = 900
	if s.options.Report == "" || s.system == nil || s.comm.Largest(int64(s.unfinished)) > 0 || s.comm.Agree(s.system.Atoms.Device().Err()) != nil {
		return
	}
	_ = caught(func() { s.page.Frame, s.page.FrameStep = must(s.snapshot(size)), s.scope.Clock.Step }) // the page says if there is none
}

// WriteReport writes the page of Options.Report on rank 0, with the failure, if any. It is not collective.
func (s *Session) WriteReport(failure error) error {
	if s.options.Report == "" || s.comm.Rank() != 0 {
		return nil
	}
	if s.page.Failure = ""; failure != nil {
		s.page.Failure = failure.Error()
	}
	file, err := s.options.Disk.Create(s.options.Report, files.Replace)
	if err != nil {
		return err
	}
	return errors.Join(s.page.Write(file), file.Close())
}

// recordRow is nil unless a report is wanted.
func (s *Session) recordRow() func(step int64, names []string, values []float64) {
	if s.options.Report == "" {
		return nil
	}
	return s.page.AddRow
}
