package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

func processOf(cmd *exec.Cmd) *process.Process {
	return &process.Process{Pid: int32(cmd.Process.Pid)}
}

func megabytes(p *process.Process) (float64, error) {
	memory, err := p.MemoryInfo()
	if err != nil {
		return 0, err
	}
	return float64(memory.RSS) / 1e6, nil
}

// ownMegabytes leaves out the pages of files, such as the binary and the model, which processes share. Only Linux tells them apart.
func ownMegabytes(p *process.Process) (float64, error) {
	if runtime.GOOS != "linux" {
		return megabytes(p)
	}
	pages, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.Pid))
	if err != nil {
		return 0, err
	}
	var total, resident, shared int
	if _, err := fmt.Sscan(string(pages), &total, &resident, &shared); err != nil {
		return 0, err
	}
	return float64((resident-shared)*os.Getpagesize()) / 1e6, nil
}

// treeMegabytes is the resident memory of a process and all its descendants.
func treeMegabytes(p *process.Process) (float64, error) {
	total, err := megabytes(p)
	if err != nil {
		return 0, err
	}
	children, err := p.Children()
	if err != nil {
		return 0, err
	}
	for _, child := range children {
		size, err := treeMegabytes(child)
		if err != nil {
			return 0, err
		}
		total += size
	}
	return total, nil
}

// timeWithPeak runs a command, and gives its milliseconds and the most megabytes that it was seen to hold.
func timeWithPeak(cmd *exec.Cmd) (took, peak float64, err error) {
	took, err = milliseconds(func() error {
		if err := cmd.Start(); err != nil {
			return err
		}
		done := make(chan error)
		go func() { done <- cmd.Wait() }()
		for {
			size, _ := megabytes(processOf(cmd)) // it may just have ended
			peak = max(peak, size)
			select {
			case err := <-done:
				return err
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	return took, peak, err
}
