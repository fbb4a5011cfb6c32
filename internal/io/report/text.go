package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/units"
)

// spread describes a value over the ranks.
type spread struct {
	values                      []float64
	least, mean, most, variance float64
}

func (r *Run) spread(value func(Rank) float64) (s spread) {
	for _, rank := range r.Ranks {
		s.values = append(s.values, value(rank))
		s.mean += value(rank) / float64(len(r.Ranks))
	}
	for _, v := range s.values {
		s.variance += (v - s.mean) * (v - s.mean) / float64(len(r.Ranks))
	}
	s.least, s.most = slices.Min(s.values), slices.Max(s.values)
	return s
}

func particlesOf(k Rank) float64 { return float64(k.Particles) }
func ghostsOf(k Rank) float64    { return float64(k.Ghosts) }
func neighborsOf(k Rank) float64 { return k.Neighbors }

// LoopLine is the first line of the report.
func (r *Run) LoopLine() string {
	return fmt.Sprintf("Loop time of %.6g on %d procs for %d steps with %d atoms\n\n",
		r.LoopTime, len(r.Ranks), r.Steps, r.Atoms)
}

// Performance gives the rates.
func (r *Run) Performance(u units.System, dt float64) string {
	var text strings.Builder
	if stepsPerSecond := float64(r.Steps) / r.LoopTime; r.Steps > 0 {
		if perDay := 86400 * dt * stepsPerSecond; u.Reduced() {
			fmt.Fprintf(&text, "Performance: %.3f tau/day", perDay)
		} else {
			fmt.Fprintf(&text, "Performance: %.3f ns/day, %.3f hours/ns", perDay/u.Nanosecond, 24*u.Nanosecond/perDay)
		}
		rate, prefixes := r.Rate, []string{"", "k", "M", "G"}
		for ; rate >= 1000 && len(prefixes) > 1; prefixes = prefixes[1:] {
			rate /= 1000
		}
		fmt.Fprintf(&text, ", %.3f timesteps/s, %.3f %satom-step/s\n", stepsPerSecond, rate, prefixes[0])
	}
	fmt.Fprintf(&text, "%.1f%% CPU use with %d MPI tasks x %d threads\n\n",
		100*r.spread(func(k Rank) float64 { return k.CPUTime }).mean/r.LoopTime, len(r.Ranks), r.Ranks[0].Threads)
	return text.String()
}

// shown leaves out the second task, Bond, unless there are molecules, and the third unless there is a solver.
func shown[T any](r *Run, tasks ...T) []T {
	if !r.LongRange {
		tasks = slices.Delete(tasks, 2, 3)
	}
	if r.Molecular {
		return tasks
	}
	return slices.Delete(tasks, 1, 2)
}

// TaskNames are the rows of the breakdown.
func (r *Run) TaskNames() []string {
	return shown(r, "Pair", "Bond", "Kspace", "Neigh", "Comm", "Output", "Modify", "Other")
}

// Seconds gives a rank's times, in the order of TaskNames.
func (r *Run) Seconds(t Tasks) []float64 {
	return shown(r, t.Pair, t.Bond, t.Kspace, t.Neigh, t.Comm, t.Output, t.Modify, t.Other)
}

// TaskTable is LAMMPS's breakdown.
func (r *Run) TaskTable() string {
	var text strings.Builder
	text.WriteString("MPI task timing breakdown:\n" +
		"Section |  min time  |  avg time  |  max time  |%varavg| %total\n" + strings.Repeat("-", 63) + "\n")
	for k, name := range r.TaskNames() {
		s := r.spread(func(rank Rank) float64 { return r.Seconds(rank.Tasks)[k] })
		imbalance := 0.0
		if s.mean > 0.001 {
			imbalance = 100 * math.Sqrt(s.variance/s.mean) // LAMMPS's definition
		}
		if share := 100 * s.mean / r.LoopTime; name == "Other" {
			fmt.Fprintf(&text, "Other   |            | %-10.4g |            |       |%6.2f\n\n", s.mean, share)
		} else {
			fmt.Fprintf(&text, "%-8s| %-10.5g | %-10.5g | %-10.5g |%6.1f |%6.2f\n",
				name, s.least, s.mean, s.most, imbalance, share)
		}
	}
	return text.String()
}

// Counts are the statistics of particles and lists.
func (r *Run) Counts(checked bool) string {
	var text strings.Builder
	neighbors := r.spread(neighborsOf)
	for k, s := range []spread{r.spread(particlesOf), r.spread(ghostsOf), neighbors} {
		var bins [10]int
		for _, v := range s.values {
			bins[min(9, int(10*(v-s.least)/max(s.most-s.least, 1e-9)))]++
		}
		fmt.Fprintf(&text, "%s    %11.6g ave %11.6g max %11.6g min\nHistogram: %s\n",
			[]string{"Nlocal:", "Nghost:", "Neighs:"}[k], s.mean, s.most, s.least, strings.Trim(fmt.Sprint(bins), "[]"))
	}
	total := math.Round(neighbors.mean * float64(len(r.Ranks)))
	fmt.Fprintf(&text, "\nTotal # of neighbors = %.0f\nAve neighs/atom = %.8g\nNeighbor list builds = %d\n",
		total, total/float64(max(1, r.Atoms)), r.Builds)
	if checked {
		fmt.Fprintf(&text, "Dangerous builds = %d\n", r.DangerousBuilds)
	} else {
		text.WriteString("Dangerous builds not checked\n")
	}
	return text.String()
}

// DeviceBlock has the layout of LAMMPS's GPU package.
func (r *Run) DeviceBlock() string {
	rule, build := strings.Repeat("-", 69)+"\n", "Neighbor build:"
	if r.HostLists {
		build = "Neighbor unpack:"
	}
	var text strings.Builder
	text.WriteString("\n" + rule + "      GPU Time Info (average):\n" + rule)
	names := []string{"Data Transfer:", "Data Cast/Pack:", "Neighbor copy:", build, "Force calc:", "LJ calc:"}
	for k, name := range names {
		fmt.Fprintf(&text, "%-17s%.4f s.\n", name, r.spread(func(rank Rank) float64 {
			t := rank.DeviceTimes
			return []float64{t.Transfer, t.Pack, t.NeighborCopy, t.NeighborBuild, t.Force, t.LJ}[k]
		}).mean)
	}
	fmt.Fprintf(&text, "Average split:   %.4f.\nMax Mem / Proc:  %.2f MB.\n%s",
		r.spread(func(k Rank) float64 { return k.Split }).mean,
		r.spread(func(k Rank) float64 { return gpuaccel.Megabytes(k.PeakMemory) }).most, rule)
	if r.SharedDevice {
		text.WriteString("Ranks share a device, so each rank's times include the others' turns. " +
			"One rank for each GPU is faster.\n")
	}
	return text.String()
}

// RankTable has a row for each rank.
func (r *Run) RankTable() string {
	var text strings.Builder
	text.WriteString("\nPer-rank timing (s):\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Rank\tNode\tDevice\tPCI ID\tParticles\tGhosts\t%s\tWaiting\tSplit\tPeak MB\n",
		strings.Join(r.TaskNames(), "\t"))
	for _, k := range r.Ranks {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%d\t",
			k.Rank, k.Node, k.Device, cmp.Or(k.PCI, "-"), k.Particles, k.Ghosts)
		for _, seconds := range append(r.Seconds(k.Tasks), k.Waiting, k.Split) {
			fmt.Fprintf(table, "%.4f\t", seconds)
		}
		fmt.Fprintf(table, "%.2f\n", gpuaccel.Megabytes(k.PeakMemory))
	}
	_ = table.Flush() // a Builder does not fail
	return text.String() + "\n"
}
