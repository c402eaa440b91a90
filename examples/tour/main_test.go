package main

func Example() {
	main()
	// Output:
	// 1. A new object has one strong count.
	//     school: alloc      live 0x0000000000000003 [strong=1 unowned=1]
	// 2. The first weak reference moves the counts to a side table.
	//     school: side table live 0x0000000000000003 [strong=1 unowned=1] side table weak=2
	// 3. school?.log() holds the school for that one call.
	//     school: weak load  live 0x0000000200000003 [strong=2 unowned=1] side table weak=2
	//     School.Log
	//     school: release    live 0x0000000000000003 [strong=1 unowned=1] side table weak=2
	// 4. if let holds it for a whole block, even when its owner lets go.
	//     school: weak load  live 0x0000000200000003 [strong=2 unowned=1] side table weak=2
	//     School.Log
	//     school: release    live 0x0000000000000003 [strong=1 unowned=1] side table weak=2
	//     School.Save
	//     school: release    deiniting 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	//     school: deinit     deiniting 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	//     School.Deinit
	//     school: deinited   deinited 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	//     school: free       freed side table weak=1
	// 5. From now on the weak reference reads as nil.
	//     called: false
	// 6. Goroutines share Tom. The last to leave runs his Deinit, then the desk's.
	//     Teacher.Deinit: Tom
	//     Desk.Deinit
	// 7. A handle that was kept without Retain traps.
	//     swiftrt: stale handle to main.Teacher: the object has been deinitialised
}
