-- The messages of a frame: where each ends, and what Wireshark is told about it.

local Session = require("session")
local Tree = require("tree")
local text = require("text")

local WAYS = { to_server = "to the server", to_client = "to the client" }

---One call of the dissector.
---@class Call
---@field plugin Plugin
---@field frame { count: integer, tree: Tree } what all calls for the frame share
---@field is_stream boolean
---@field is_cut boolean whether the capture lacks the end of `data`
---@field data string
---@field offset integer where the next message starts
local Call = {}
Call.__index = Call

local function is_client_hello(data)
    return data:find("^\22\3[\0-\4]..\1\0..\3[\0-\4]") ~= nil
end

function Call:limit(type)
    local name = type.is_framed and "max_frame" or "max_unframed"
    return self.plugin.proto.prefs[name], name
end

---How many more bytes a message takes at least. Even a bad frame is awaited, to find the next.
function Call:needed(reader)
    local of_frame = (reader.frame_len or 0) - (#self.data - self.offset)
    return math.max(reader.fault and reader.fault.needed or 0, of_frame)
end

function Call:is_too_long(reader)
    return #self.data - self.offset + self:needed(reader) > self:limit(reader.type)
end

function Call:can_reassemble()
    return self.is_stream and not self.is_cut and self.pinfo.can_desegment > 0
end

function Call:can_wait(reader)
    return self:needed(reader) > 0
        and self:can_reassemble()
        and not (reader.type.is_open_ended or self:is_too_long(reader))
end

---Asks for `len` more bytes, or for another segment.
function Call:wait(len)
    self.pinfo.desegment_offset, self.pinfo.desegment_len = self.offset, len or DESEGMENT_ONE_MORE_SEGMENT
end

---Where a message that was refused ends is known only from a sound header, or by reading all of it.
function Call:length(reader)
    local rest = #self.data - self.offset
    local len = reader and (reader.is_read and reader.at or reader.frame_len) or rest
    return len > 0 and math.min(len, rest) or rest
end

---The expert item for a message that was not read, its text, and a word for the Info column.
function Call:complaint(reader, start)
    local experts = self.plugin.experts
    if not reader then
        local state = self.plugin.protocol.states[start.state].name
        return experts.malformed, ("nothing is sent %s in the state %s"):format(WAYS[start.direction.way], state)
    end
    local fault = reader.fault
    local words = ("%s at byte %.0f: %s"):format(fault.path, fault.offset, fault.cause)
    if fault.is_unknown then
        return experts.no_hook, words, "Needs a hook"
    elseif fault.is_checksum then
        return experts.bad_checksum, words, "Bad checksum"
    elseif fault.needed and self.is_stream and self:is_too_long(reader) then
        local limit, preference = self:limit(reader.type)
        return experts.malformed, ("%s is longer than the %.0f bytes of the preference %s.%s")
            :format(reader.type.label, limit, self.plugin.name, preference)
    elseif fault.needed and (self.is_cut or self.is_stream and not reader.type.is_open_ended) then
        return experts.incomplete, words, "Incomplete"
    end
    return experts.malformed, words
end

function Call:show_details(item, reader, len)
    local plugin, tree = self.plugin, self.frame.tree
    if reader and not tree:message(item, self.tvb, reader) then
        item:add_proto_expert_info(plugin.experts.abridged)
    end
    local done = reader and math.floor(reader.root.to / 8) or 0
    if done < len and not (reader and reader.is_read) then
        item:add(plugin.undecoded, self.tvb(self.offset + done, len - done))
    end
end

---Adds a message to the tree, and gives its item.
function Call:add_message(title, reader, start, len)
    local plugin, nowhere = self.plugin, self.tvb(self.offset, 0)
    local item = self.root:add(plugin.proto, self.tvb(self.offset, len))
    item:set_text(("%s, %s"):format(plugin.protocol.title, title))
    item:add(plugin.to_server, nowhere, start.direction.way == "to_server" and 1 or 0):set_generated()
    if #plugin.protocol.states > 1 then
        item:add(plugin.state, nowhere, plugin.protocol.states[start.state].name):set_generated()
    end
    if self.root:referenced(plugin.proto.dissector) then
        self:show_details(item, reader, len)
    end
    if reader and reader.missing_hooks[1] then
        local lack = plugin.hooks:lack(table.unpack(reader.missing_hooks))
        item:add_proto_expert_info(plugin.experts.unchecked, "Not checked: " .. lack)
    end
    return item
end

function Call:show(reader, start, len)
    local plugin, cols, count = self.plugin, self.pinfo.cols, self.frame.count
    local title = reader and (Session.variant(reader) or reader.type.label) or "Unexpected"
    if count == self.frame.tree.max_messages then
        local rest = self.root:add(plugin.proto, self.tvb(self.offset)):set_text(plugin.protocol.title .. ", more")
        rest:add_proto_expert_info(plugin.experts.abridged, "The frame has more messages than can be shown")
    end
    if count >= self.frame.tree.max_messages then
        return
    end
    local item = self:add_message(title, reader, start, len)
    if not reader or reader.fault then
        local expert, words, remark = self:complaint(reader, start)
        item:add_proto_expert_info(expert, text.printable(words))
        title = ("%s [%s]"):format(title, remark or "Malformed")
    end
    if count == 0 then
        cols.protocol, cols.info = plugin.protocol.title, title
    else
        cols.info:append(", " .. title)
    end
end

function Call:run()
    local session, pinfo, data = self.plugin.session, self.pinfo, self.data
    -- Wireshark then finds TLS by itself, and calls again with what it decrypts.
    if self.is_stream and is_client_hello(data) then
        local reader = session:peek(pinfo, data, 0, true)
        if not reader or reader.fault then
            return 0
        end
    end
    if self:can_reassemble() and session:must_wait(pinfo, #data) then
        self:wait()
        return #data
    end
    local function can_wait(reader)
        return self:can_wait(reader)
    end
    while self.offset < #data do
        local reader, start = session:read(pinfo, self.frame.count + 1, data, self.offset, self.is_stream, can_wait)
        if reader and can_wait(reader) then
            -- TLS loses bytes if it is asked for a length that turns out not to be the last.
            self:wait(reader.frame_len and self:needed(reader))
            break
        end
        local len = self:length(reader)
        self:show(reader, start, len)
        self.offset, self.frame.count = self.offset + len, self.frame.count + 1
    end
    return #data
end

---@param plugin Plugin
return function(plugin, tvb, pinfo, root)
    -- A frame may bring several calls. `private` starts empty each time that it is dissected.
    if not pinfo.private[plugin.name] then
        pinfo.private[plugin.name] = "seen"
        plugin.frame = { count = 0, tree = Tree.new(root.visible) }
    end
    return setmetatable({
        plugin = plugin,
        frame = plugin.frame,
        tvb = tvb,
        pinfo = pinfo,
        root = root,
        is_stream = Session.is_tcp(pinfo),
        is_cut = tvb:len() < tvb:reported_len(),
        data = tvb:len() > 0 and tvb:raw() or "",
        offset = 0,
    }, Call):run()
end
