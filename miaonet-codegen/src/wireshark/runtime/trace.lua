-- The half of a reader that records what it read, as a tree. Nothing goes to Wireshark until the
-- message is over, since it may turn out to be incomplete, or to belong to another state.

---Bytes that are read: the message's, or ones that a transform made.
---@class Source
---@field data string
---@field base integer how many bytes of `data` come before position 0
---@field shown integer the bit where the last span ended
---@field sums table<integer, { stored: any, computed: any }> by the position of each checksum

---A *part* has a `segment`, and holds other nodes. A *span* is some bits and their meaning.
---@class Node
---@field field Field?
---@field segment (string|integer)? a name, or an index in a list
---@field value any
---@field source Source
---@field from integer in bits
---@field to integer
---@field is_big boolean? the order of its bits
---@field parent Node?

local MAX_NODES = 200000

---Wireshark cuts an expert item's text at 240 bytes, and the cause comes after the path.
local MAX_PATH, PATH_END = 140, 60

local Trace = {}

function Trace:attach(node)
    local parent = self.node
    node.parent, node.source, node.from = parent, self.source, self.source.shown
    if self.node_count < MAX_NODES then
        parent[#parent + 1], self.node_count = node, self.node_count + 1
    else
        self.is_abridged = true
    end
    return node
end

function Trace:open(field, segment)
    self.node = self:attach({ field = field, segment = segment })
end

---A node that holds nothing is dropped, unless it is a variant, which a filter may ask for, or `is_kept`.
function Trace:close(is_kept)
    local node, parent = self.node, self.node.parent
    node.to, self.node = node.source.shown, parent
    is_kept = is_kept or node[1] or node.field and node.field.form == "variant"
    if not is_kept and parent and parent[#parent] == node then
        parent[#parent], self.node_count = nil, self.node_count - 1
    end
end

---Says what the bits since the last span were. If a hook read them, that gives its node a meaning.
function Trace:show(field, value)
    local span, to = self.hook_node or self:attach({}), 8 * self.at + self.bits_done
    span.field, span.value, span.to, span.is_big = field, value, to, self.is_big
    self.source.shown, self.last_span, self.hook_node = to, span, nil
end

---The field that is being read, or else a `variant` of it, as Rust's errors name it.
function Trace:path(variant)
    local segments, node = { variant and variant ~= "" and "." .. variant or nil }, self.node
    while node.parent do
        local segment = node.segment
        if segment then
            local written = type(segment) == "number" and "[%.0f]" or ".%s"
            table.insert(segments, 1, written:format(segment))
        end
        node = node.parent
    end
    local path = table.concat(segments)
    path = self.type.is_registry and path:match("^%.(.*)") or self.type.label .. path
    if #path <= MAX_PATH then
        return path
    end
    -- Neither end may have half of a character.
    local head = path:sub(1, PATH_END + 1):gsub("[^\128-\191][\128-\191]*$", "")
    return head .. "…" .. path:sub(-PATH_END):gsub("^[\128-\191]+", "")
end

return Trace
