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
	// 1. the allocating init finds the metadata
	//    Teacher inherits from Person, and holds a strong reference in desk
	// 2. AllocObject takes memory from the allocator
	//    heapobject.Init -> object.AllocObject -> alloc.SlowAllocTyped
	// 3. and starts the header
	//    counts: live 0x0000000000000003 [strong=1 unowned=1]
	// 4. init runs on that object
	//    name is "", and desk is nil: true
	//    Teacher sets its own fields
	//    Person sets its fields, which ends phase one
	// 5. the caller has the only reference: true
	// 6. its release runs each deinit, then releases the fields
	//    deinit Teacher Tom
	//    deinit Person Tom
	//    deinit Desk of oak
	//
	// A failure in phase one releases only the fields
	//    Teacher sets its own fields
	//    deinit Desk of pine
	//    error: a teacher needs a name
}
