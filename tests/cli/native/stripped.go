// Writes a profile with only addresses, one in every few bytes of its own code, and beside it the frames
// that the runtime gives each. With no arguments it just keeps busy.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strconv"
)

func stir(x uint32) uint32 {
	return x*2654435761 ^ x>>7
}

func step(x uint32, salt int) uint32 {
	return stir(x) + uint32(salt)
}

//go:noinline
func spin(rounds int) (x uint32) {
	for i := 0; i < rounds; i++ {
		x = step(x, i)
	}
	return x
}

func main() {
	if len(os.Args) < 2 {
		fmt.Println(spin(200000000))
		return
	}
	stride, _ := strconv.Atoi(os.Args[1])
	profile, places := bufio.NewWriter(os.Stdout), bufio.NewWriter(os.Stderr)
	defer profile.Flush()
	defer places.Flush()

	own := reflect.ValueOf(spin).Pointer()
	first := own
	for runtime.FuncForPC(first-64) != nil {
		first -= 64
	}
	// The format of gperftools' CPU profiler: a header, samples of one address, and a trailer.
	write := func(words ...uint64) { binary.Write(profile, binary.LittleEndian, words) }
	write(0, 3, 0, 1000, 0)
	for pc := first; runtime.FuncForPC(pc) != nil; pc++ {
		if pc%uintptr(stride) != 0 && pc-own > 128 {
			continue
		}
		// It takes return addresses. With a second one, the runtime supplies the inlined callers.
		frames := runtime.CallersFrames([]uintptr{pc + 1, 0})
		frame, _ := frames.Next()
		if frame.Line <= 0 || frame.PC != pc {
			continue
		}
		write(1, 1, uint64(pc))
		for depth := 0; frame.Line > 0; depth++ {
			fmt.Fprintf(places, "%016x %d %s %s:%d\n", pc, depth, frame.Function, frame.File, frame.Line)
			frame, _ = frames.Next()
		}
	}
	maps, _ := os.ReadFile("/proc/self/maps")
	write(0, 1, 0)
	profile.Write(maps)
}
