// A download queue. main.go is its translation, and original.out is what it prints.
enum Stats {
    static var active = 0 {
        didSet { print("active:", oldValue, "->", active) }
    }
}

final class Resource {
    let name: String
    init(_ name: String) { self.name = name; print("open", name) }
    deinit { print("close", name) }
}

struct Receipt {
    var file: Resource
    var bytes: Int
}

enum Outcome {
    case pending
    case saved(Receipt)
    case failed(log: Resource)
}

protocol JobDelegate: AnyObject {
    func finished(_ job: Job)
}

class Job {
    let name: String
    var outcome = Outcome.pending
    weak var delegate: JobDelegate?
    init(name: String) {
        self.name = name
        Stats.active += 1
    }
    func work() -> Outcome { .failed(log: Resource(name + ".log")) }
    func schedule(on queue: inout [() -> Void]) {
        queue.append { [weak self, name] in
            guard let self else { return print("skip", name) }
            self.outcome = self.work()
            self.delegate?.finished(self)
        }
    }
    deinit {
        print("deinit Job", name)
        Stats.active -= 1
    }
}

enum DownloadError: Error { case noName, tooLarge }

final class Download: Job {
    let socket: Resource
    let size: Int
    init(name: String, size: Int) throws {
        socket = Resource("socket(\(name))")
        if name.isEmpty { throw DownloadError.noName }
        self.size = size
        super.init(name: name)
        if size > 1000 { throw DownloadError.tooLarge }
    }
    override func work() -> Outcome { .saved(Receipt(file: Resource(name), bytes: size)) }
    deinit { print("deinit Download", name) }
}

final class Inbox: JobDelegate {
    var receipts: [Receipt] = []
    func finished(_ job: Job) {
        switch job.outcome {
        case .pending: print(job.name, "is pending")
        case .saved(let receipt):
            print(job.name, "saved", receipt.bytes, "bytes")
            receipts.append(receipt)
        case .failed(let log): print(job.name, "failed, see", log.name)
        }
    }
    deinit { print("deinit Inbox") }
}

func compress(_ receipt: inout Receipt) {
    receipt.file = Resource(receipt.file.name + ".gz")
    receipt.bytes /= 2
}

var inbox: Inbox? = Inbox()
var jobs: [Job] = [Job(name: "cleanup")]
var queue: [() -> Void] = []
for (name, size) in [("a.txt", 300), ("", 1), ("huge.iso", 5000), ("b.txt", 80)] {
    do { jobs.append(try Download(name: name, size: size)) } catch { print("refused:", error) }
}
for job in jobs {
    job.delegate = inbox
    job.schedule(on: &queue)
}
print("-- cancel the last job, and run the queue")
jobs.removeLast()
for step in queue { step() }
print("-- compress a copy of the receipts")
var archive = inbox!.receipts
compress(&archive[0])
print("inbox has", inbox!.receipts[0].bytes, "bytes, archive has", archive[0].bytes)
print("-- run again with no delegate")
inbox = nil
queue[1]()
print("-- drop everything")
jobs = []
queue = []
archive = []
