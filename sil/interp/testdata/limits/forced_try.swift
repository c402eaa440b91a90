enum Fault: Error { case jam(Int) }
func work() throws { throw Fault.jam(3) }
try! work()
