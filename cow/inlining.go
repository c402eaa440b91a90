package cow

// This keeps the hot paths inlined in other packages, as inlining.go in package
// heapobject explains.
var _ = []any{
	Array[int].At, (*Array[int]).Set, (*Array[int]).Append, (*Array[int]).Remove, (*Array[int]).Modify,
	Array[int].Len, Array[int].All, Array[int].Values,
	(*Dictionary[int, int]).Set, (*Dictionary[int, int]).Remove, (*Dictionary[int, int]).ModifyDefault, Dictionary[int, int].At,
}
