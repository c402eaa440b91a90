// Translated is original.swift in Go, declaration for declaration. It has a class
// hierarchy, a weak delegate, an escaping [weak self] closure, a struct and an enum
// that hold references, a throwing init, an observed static and inout. Its test
// compares it with original.out, which is what Swift 6.0.3 printed.
package main

import (
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

// static var active = 0 { didSet { … } }
var active = property.ObservedStatic(func() int { return 0 }, property.Observers[*property.Global[int], int]{
	DidSetOld: func(active *property.Global[int], oldValue int) {
		fmt.Println("active:", oldValue, "->", active.Get())
	},
})

// Resource is a final class.
type Resource struct{ name string }

func newResource(name string) heapobject.Ref[Resource] {
	fmt.Println("open", name)
	return heapobject.New(Resource{name})
}

func (r *Resource) Deinit() { fmt.Println("close", r.name) }

// Receipt is a struct that holds a reference, so Swift's = is heapobject.Copy.
type Receipt struct {
	file  heapobject.Ref[Resource]
	bytes int
}

// Outcome is an enum: a tag, and a field for each payload. Those of the other
// cases stay nil, so copying or destroying the whole does what Swift does.
type Outcome struct {
	tag     int
	receipt Receipt                  // of saved
	log     heapobject.Ref[Resource] // of failed
}

const (
	pending = iota
	saved
	failed
)

// JobDelegate is a protocol for classes.
type JobDelegate interface{ finished(job *Job) }

// Job is a superclass.
type Job struct {
	name     string
	outcome  Outcome
	delegate weak.Any[JobDelegate]
}

// worker lists the methods of Job that a subclass may override.
type worker interface{ work() Outcome }

// A step is () -> Void.
type step = heapobject.Closure[func()]

func newJob(name string) heapobject.Ref[Job] {
	job, _ := heapobject.Init(func(self heapobject.Ref[Job]) error { // it cannot fail
		initJob(self, name)
		return nil
	})
	return job
}

// initJob is the init of the root class, and so ends the first phase.
func initJob(self heapobject.Ref[Job], name string) {
	self.Get().name = name
	heapobject.Initialized(self)
	active.Modify(func(n *int) { *n++ })
}

func (j *Job) work() Outcome { return Outcome{tag: failed, log: newResource(j.name + ".log")} }

// schedule captures self, and so takes its handle.
func schedule(self heapobject.Ref[Job], queue *cow.Array[step]) {
	type captures struct { // [weak self, name], as the body first uses them
		self weak.Ref[Job]
		name string
	}
	queue.Append(heapobject.NewClosure(captures{weak.Make(self), self.Get().name}, func(c *captures) func() {
		return func() {
			self, ok := c.self.Load() // guard let self
			if !ok {
				fmt.Println("skip", c.name)
				return
			}
			defer self.Release()
			job := self.Get()
			heapobject.Assign(&job.outcome, heapobject.Dynamic[worker](self).work())
			job.delegate.With(func(d JobDelegate) { d.finished(job) })
		}
	}))
}

// Deinit takes self, as that of a superclass must.
func (j *Job) Deinit(heapobject.Ref[Job]) {
	fmt.Println("deinit Job", j.name)
	active.Modify(func(n *int) { *n-- })
}

var (
	errNoName   = errors.New("noName")
	errTooLarge = errors.New("tooLarge")
)

// Download is a subclass: it embeds Job first.
type Download struct {
	Job
	socket heapobject.Ref[Resource]
	size   int
}

func newDownload(name string, size int) (heapobject.Ref[Download], error) {
	return heapobject.Init(func(self heapobject.Ref[Download]) error {
		d := self.Get()
		d.socket = newResource("socket(" + name + ")")
		if name == "" {
			return errNoName // releases the socket, and runs no Deinit
		}
		d.size = size
		initJob(heapobject.Super[Job](self), name) // super.init
		if size > 1000 {
			return errTooLarge // runs both Deinits
		}
		return nil
	})
}

func (d *Download) work() Outcome {
	return Outcome{tag: saved, receipt: Receipt{newResource(d.name), d.size}}
}

func (d *Download) Deinit() { fmt.Println("deinit Download", d.name) }

// Inbox conforms to JobDelegate.
type Inbox struct{ receipts cow.Array[Receipt] }

func (i *Inbox) finished(job *Job) {
	switch outcome := &job.outcome; outcome.tag {
	case pending:
		fmt.Println(job.name, "is pending")
	case saved:
		fmt.Println(job.name, "saved", outcome.receipt.bytes, "bytes")
		i.receipts.Append(heapobject.Copy(outcome.receipt))
	case failed:
		fmt.Println(job.name, "failed, see", outcome.log.Get().name)
	}
}

func (i *Inbox) Deinit() { fmt.Println("deinit Inbox") }

// compress takes its receipt inout.
func compress(receipt *Receipt) {
	receipt.file.Assign(newResource(receipt.file.Get().name + ".gz"))
	receipt.bytes /= 2
}

func main() {
	inbox := heapobject.New(Inbox{})
	jobs := cow.Of(newJob("cleanup"))
	var queue cow.Array[step]
	for _, file := range []struct {
		name string
		size int
	}{{"a.txt", 300}, {"", 1}, {"huge.iso", 5000}, {"b.txt", 80}} {
		download, err := newDownload(file.name, file.size)
		if err != nil {
			fmt.Println("refused:", err)
			continue
		}
		jobs.Append(heapobject.Upcast[Job](download))
	}
	for job := range jobs.Values() {
		job.Get().delegate.Assign(weak.MakeAny[JobDelegate](inbox))
		schedule(job, &queue)
	}

	fmt.Println("-- cancel the last job, and run the queue")
	last := jobs.Remove(jobs.Len() - 1)
	last.Release()
	for step := range queue.Values() {
		step.Get().Call()
	}

	fmt.Println("-- compress a copy of the receipts")
	archive := inbox.Get().receipts.Retain()
	archive.Modify(0, compress)
	fmt.Println("inbox has", inbox.Get().receipts.At(0).bytes, "bytes, archive has", archive.At(0).bytes)

	fmt.Println("-- run again with no delegate")
	inbox.Release()
	queue.At(1).Get().Call()

	fmt.Println("-- drop everything")
	jobs.Release()
	queue.Release()
	archive.Release()
}
