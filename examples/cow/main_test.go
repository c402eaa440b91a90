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
	// an array is a value:
	//   a is [1 2 3] and b is [100 2 3 4]
	// an array owns its elements:
	//   dropping the undo step
	//   deinit sea
	//   dropping the layers
	//   deinit sky
	//   deinit sand
	// a value type of your own:
	//   drawing in place
	//   copying, then drawing
	//   drawing in place
	//   original is [1 0 0 0] and edited is [1 2 3 0]
}
