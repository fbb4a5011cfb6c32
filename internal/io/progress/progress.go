// Package progress draws a run's progress on a terminal.
package progress

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// patience is how long a run lasts before it gets a bar.
const patience = time.Second

// Line describes a run that has done so many of its steps, within so many columns. It is empty for a young run.
func Line(done, steps int64, elapsed time.Duration, columns int) string {
	if elapsed < patience || done <= 0 || done >= steps {
		return ""
	}
	share, rate := float64(done)/float64(steps), float64(done)/elapsed.Seconds()
	left, digits := int64(min(float64(steps-done)/rate, 1e15)), 0
	if rate < 100 {
		digits = 1
	}
	text := fmt.Sprintf("%3d%%  %.*f steps/s  %d:%02d:%02d left",
		int(100*share), digits, rate, left/3600, left/60%60, left%60)
	if width := min(40, columns-len(text)-4); width >= 5 {
		filled := int(share * float64(width))
		text = "[" + strings.Repeat("=", filled) + ">" + strings.Repeat(" ", width-filled-1) + "] " + text
	}
	return text[:min(len(text), columns-1)] // a line that wraps cannot be erased
}

// Columns is the width of the terminal that shows standard output, or zero if none does.
func Columns() int {
	if os.Getenv("OMPI_COMM_WORLD_SIZE") == "" {
		return columnsOf(os.Stdout)
	}
	// mpirun gives each rank a terminal of its own, even when it writes to a file itself.
	own, err := os.Stdout.Stat()
	if err != nil || columnsOf(os.Stdout) == 0 {
		return 0
	}
	for process := os.Getppid(); process > 1; process = parentOf(process) {
		path := fmt.Sprintf("/proc/%d/fd/1", process)
		info, err := os.Stat(path)
		if err != nil || info.Mode()&os.ModeCharDevice == 0 {
			break
		} else if os.SameFile(info, own) {
			continue // a wrapper script
		}
		if file, err := os.OpenFile(path, os.O_WRONLY|unix.O_NOCTTY, 0); err == nil {
			defer file.Close()
			return columnsOf(file)
		}
		break
	}
	return 0
}

func columnsOf(file *os.File) int {
	size, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	if err != nil || os.Getenv("TERM") == "dumb" {
		return 0
	} else if size.Col == 0 {
		return 80
	}
	return int(size.Col)
}

func parentOf(process int) (parent int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent) // it stays zero if the process is gone
	return parent
}
