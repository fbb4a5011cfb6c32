package engine

import (
	"cmp"
	"time"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

const (
	longestBatch  = 20
	shortestBatch = 3
	manyParticles = 200_000 // one step of these outlasts the host's look at the one before
)

// pulse beats four times a second, by a clock that the ranks agree on.
type pulse struct{ last, now int64 }

func (p *pulse) note(nanoseconds int64) { p.last, p.now = cmp.Or(p.last, nanoseconds), nanoseconds }

func (p *pulse) due() bool { return p.now-p.last > int64(time.Second/4) }

func (p *pulse) take() bool {
	due := p.due()
	if due {
		p.last = p.now
	}
	return due
}

// batchIsFull keeps batches short when a halt is likely, since the steps behind one are wasted.
func (r *run) batchIsFull() bool {
	n, shortest := r.segment.queued, shortestBatch
	if r.system.Count > manyParticles*int64(r.system.Comm.Size()) {
		shortest = 1
	}
	return n >= longestBatch || r.Schedule.Check && !r.relisting && n >= shortest && r.builds.expected(r.now())
}

// poll closes a full batch, and looks at the one before it while the device works on. If that was
// halted, it goes back to the halted step and returns the reasons.
func (r *run) poll() gpuaccel.Reason {
	r.segment.queued++
	r.pace.tried = r.pace.tried || !r.lastStep()
	if !r.lockstep() && !r.pace.ahead {
		r.pulse.note(time.Now().UnixNano())
	}
	next := r.status.Step() + 1
	if r.pulse.due() && next < r.segment.steps && (r.lockstep() || r.hasNews()) {
		r.segment.steps, r.segment.tally = next, false
	}
	wake := r.team.Due() && !r.lastStep()
	if r.lockstep() {
		if wake {
			r.team.Wake()
		}
		r.replay()
		return 0
	}
	awaited := r.hooks.forceRebuild(r.now()+1) || r.editsDue(r.now()+1) || r.mayCallMPI(r.now()+1)
	drain := wake || r.lastStep() || r.system.Atoms.Device().Info().IsHost() && !r.pace.ahead || awaited
	if !drain && !r.batchIsFull() {
		return 0
	}
	r.segment.queued = 0
	r.timer.Enter(gpuaccel.Untimed)
	if r.status.EndBatch(); drain {
		r.system.Atoms.Device().NothingFollows()
	}
	r.request()
	ahead := r.pace.ahead
	for r.status.Outstanding() > 1 || drain && r.status.Outstanding() > 0 {
		r.replay() // while the device has most to do
		report, err := r.receive()
		script.Check(err)
		if r.pace.ahead {
			report, ahead = r.combine(report)
		}
		r.heed(report)
		if report.Reasons != 0 {
			r.status.Restart(report.Step)
			r.segment.prunes = report.PruneStep == report.Step
			r.builds.forgetFrom(r.now())
			r.timer.Discard(r.sampler.tag(r.now(), fromRebuild))
			r.setPace(ahead)
			return report.Reasons
		}
	}
	if drain {
		r.setPace(ahead)
	}
	r.segment.confirmed = r.lastStep()
	if wake {
		r.team.Wake()
	}
	return 0
}

// synchronize waits for the device, and combines the ranks' reports.
func (r *run) synchronize() (report gpuaccel.Report) {
	r.request()
	for r.status.Outstanding() > 0 {
		var err error
		report, err = r.receive()
		r.check(err)
	}
	if r.helperFault != nil {
		report = *r.helperFault
	}
	report, ahead := r.combine(report)
	r.setPace(ahead)
	r.heed(report)
	return report
}

// request asks for a report, and for the record of the samples up to it.
func (r *run) request() {
	r.system.SendRecord()
	r.status.Request()
}

func (r *run) receive() (gpuaccel.Report, error) {
	report, err := r.status.Receive()
	r.system.ReceiveRecord()
	if err == nil {
		r.countRelistings(report.Relistings)
	}
	return report, err
}

// heed drops the samples that a halt has undone. If that ends the run, those before it are taken first.
func (r *run) heed(report gpuaccel.Report) {
	if report.Reasons != 0 {
		r.system.ForgetRecord(r.segment.first + int64(report.Step))
	}
	if report.Reasons&(gpuaccel.ForceNotFinite|gpuaccel.FixAlarm) != 0 {
		r.replay()
	}
	r.checkReport(report)
}

// combine gives all ranks one report, one time and one answer to whether they can run ahead.
func (r *run) combine(report gpuaccel.Report) (_ gpuaccel.Report, ahead bool) {
	if report.Reasons&domain.RankAbsent != 0 {
		r.check(r.domain.Absence()) // MPI would wait for it for ever
	}
	shared := []gpuaccel.Reason{
		gpuaccel.RebuildDue, gpuaccel.ListOverflow, gpuaccel.ParticleLost, gpuaccel.ForceNotFinite, gpuaccel.FixAlarm,
		fix.EditDue,
	}
	now, news := time.Now().UnixNano(), r.pace.ahead && r.pulse.due() && r.Output.HasNews()
	most := []int64{-int64(report.Step), int64(report.PruneStep), now, int64(kernel.Bits(news)),
		int64(kernel.Bits(!r.canRunAhead()))}
	for _, reason := range shared {
		most = append(most, int64(report.Reasons&reason))
	}
	r.system.Comm.MaxInts(most)
	report = gpuaccel.Report{Step: int(-most[0]), PruneStep: int(most[1])}
	for _, reason := range most[len(most)-len(shared):] {
		report.Reasons |= gpuaccel.Reason(reason)
	}
	r.waitedLast, r.pace.news = most[2] == now, most[3] != 0
	if !r.settingUp {
		r.pulse.note(most[2])
	}
	return report, most[4] == 0
}

func (r *run) hasNews() bool {
	if r.pace.ahead {
		return r.pace.news
	}
	return r.Output.HasNews()
}
