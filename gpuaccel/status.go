package gpuaccel

import "github.com/lmp-go/lmp-go/internal/support/raw"

// Stage orders the kernels of one step, for halting.
type Stage int

// The stages of a step.
const (
	Moving Stage = iota
	Listing
	Forcing
	Finishing
	stagesPerStep
)

// Reason is a set of causes for which kernels halted the queue.
type Reason int32

// The values are those in status.h.
const (
	RebuildDue Reason = 1 << iota
	ListOverflow
	ParticleLost
	ForceNotFinite
	FixAlarm
)

// Report is a copy of a Status.
type Report struct {
	Reasons   Reason // none if the queue is running
	Step      int    // at which it halted
	PruneStep int    // the last step at which the pruned list ran out, or -1

	Relistings Relistings
}

// Relistings are the builds of a list that kernels have made without a halt. The counts wrap around.
type Relistings struct {
	Count, Dangerous int32
	OnLastStep       bool
}

// Status lets the host queue steps ahead: a kernel that needs the host records its step in device
// memory, and later kernels return at once. Launch arguments count steps from the start of their
// batch, so that equal batches are equal launches, which a back end may replay.
type Status struct {
	device      *Device
	buffer      *Buffer
	batch, step int
	copies      [2]statusCopy
	requested   int
	received    int
}

type statusCopy struct {
	pinned *Pinned
	done   *Event
}

const statusBytes = 32

// NewStatus returns a running status at step 0.
func (d *Device) NewStatus() *Status {
	s := &Status{device: d, buffer: d.NewBuffer(Int32)}
	s.buffer.Reserve(statusBytes / 4)
	d.Clear(s.buffer, statusBytes/4)
	for i := range s.copies {
		s.copies[i] = statusCopy{d.NewPinned(), d.NewEvent()}
	}
	s.Restart(0)
	return s
}

// Restart clears any halt, forgets requested reports, and starts a batch at the given step.
func (s *Status) Restart(step int) {
	s.batch, s.step, s.received = step, step, s.requested
	s.device.primitives.restartStatus(1, s.buffer, step*int(stagesPerStep))
}

// Resume clears any halt, and stays at the same step.
func (s *Status) Resume() { s.Restart(s.step) }

// NextStep moves on to the next step of the batch.
func (s *Status) NextStep() { s.step++ }

// Step is the step that is being queued.
func (s *Status) Step() int { return s.step }

// EndBatch starts a new batch at the present step.
func (s *Status) EndBatch() {
	s.device.primitives.advanceStatus(1, s.buffer, (s.step-s.batch)*int(stagesPerStep))
	s.batch = s.step
}

// At returns the arguments for STATUS_PARAMETERS.
func (s *Status) At(stage Stage) Args {
	return Args{s.buffer, (s.step-s.batch)*int(stagesPerStep) + int(stage)}
}

// Request queues a report. At most two may be outstanding.
func (s *Status) Request() {
	c := s.copies[s.requested%len(s.copies)]
	s.requested++
	s.buffer.Fetch(c.pinned.Bytes(statusBytes))
	c.done.Record()
}

// Outstanding is the number of reports requested and not yet received.
func (s *Status) Outstanding() int { return s.requested - s.received }

// Receive waits for the oldest outstanding report.
func (s *Status) Receive() (Report, error) {
	c := s.copies[s.received%len(s.copies)]
	s.received++
	if s.Outstanding() == 0 {
		s.device.counters.Waits++
	}
	if err := c.done.Wait(); err != nil {
		return Report{}, err
	}
	words := raw.View[int32](c.pinned.Bytes(statusBytes))
	return Report{
		Step: int(words[1]) / int(stagesPerStep), Reasons: Reason(words[2]), PruneStep: int(words[3]),
		Relistings: Relistings{words[5], words[6], words[7] != 0},
	}, nil
}

// Read waits for the queue and returns its report. None may be outstanding.
func (s *Status) Read() (Report, error) {
	s.Request()
	return s.Receive()
}
