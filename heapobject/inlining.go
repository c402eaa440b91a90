package heapobject

// A generic function is compiled in each package that instantiates it, and can
// inline the internal packages' functions there only if this package's export data
// holds their bodies. It holds those that were inlined here, so this instantiates
// the hot paths once. The linker drops the code.
var _ = []any{
	New[int], Ref[int].Get, Ref[int].Retain, (*Ref[int]).Release, (*Ref[int]).Assign, Ref[int].IsUnique, Ref[int].IsNil,
	RetainNonatomic[int], ReleaseNonatomic[int], Copy[int], Assign[int], Any[any].Get,
	BorrowAs[int, Ref[int]], Super[int, int], Init[int], Initialized[int], Dynamic[any, Ref[int]],
}
