// With two links, Swift's deinit recurses.
final class Link { var next: Link?, other: Link? }
var head: Link?
for _ in 0..<100_000 { let link = Link(); link.next = head; head = link }
head = nil
print("freed")
