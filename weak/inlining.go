package weak

// This keeps the hot paths inlined in other packages, as inlining.go in package
// heapobject explains.
var _ = []any{Make[int], Ref[int].Load, Ref[int].With, (*Ref[int]).Release, Unowned[int].Load}
