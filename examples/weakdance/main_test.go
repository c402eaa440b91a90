package main

import (
	"os"
	"testing"

	"github.com/swiftrt/swiftrt/inspect"
)

func TestMain(m *testing.M) { os.Exit(inspect.CheckMain(m)) }

func Example() {
	main()
	// Output:
	// two optional calls:
	//   saving to memory, and the owner lets go
	//   saved to memory
	//   deinit
	//   never saved to disk
	// one strong binding:
	//   saving to memory, and the owner lets go
	//   saved to memory
	//   saved to disk
	//   deinit
	// the same again:
	//   already gone, so neither call runs
}
