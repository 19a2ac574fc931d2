-- A small dissector by hand, for the packets of the benchmark's capture.
local miaonet = Proto("miaonet", "MiaoNet")
local fields = {
    len = ProtoField.uint16("miaonet.len", "Length"),
    id = ProtoField.uint16("miaonet.id", "ID"),
    player = ProtoField.int32("miaonet.player", "Player"),
    x = ProtoField.float("miaonet.x", "X"),
    y = ProtoField.float("miaonet.y", "Y"),
    frame = ProtoField.uint16("miaonet.frame", "Frame"),
    animation = ProtoField.uint16("miaonet.animation", "Animation"),
    scale_x = ProtoField.float("miaonet.scale_x", "Scale X"),
    scale_y = ProtoField.float("miaonet.scale_y", "Scale Y"),
    flags = ProtoField.uint16("miaonet.flags", "Flags"),
    text = ProtoField.string("miaonet.text", "Text"),
}
miaonet.fields = fields

local FRAME_NOTIFICATION, EMOTE_TEXT = 5, 21

local function length(tvb, _, offset)
    return 4 + tvb(offset, 2):le_uint()
end

local function packet(tvb, _, root)
    local tree, id = root:add(miaonet, tvb()), tvb(2, 2):le_uint()
    tree:add_le(fields.len, tvb(0, 2))
    tree:add_le(fields.id, tvb(2, 2))
    tree:add_le(fields.player, tvb(4, 4))
    if id == FRAME_NOTIFICATION then
        tree:add_le(fields.x, tvb(8, 4))
        tree:add_le(fields.y, tvb(12, 4))
        tree:add_le(fields.frame, tvb(16, 2))
        tree:add_le(fields.animation, tvb(18, 2))
        tree:add_le(fields.scale_x, tvb(20, 4))
        tree:add_le(fields.scale_y, tvb(24, 4))
        tree:add_le(fields.flags, tvb(28, 2))
    elseif id == EMOTE_TEXT then
        tree:add_packet_field(fields.text, tvb(10), ENC_UTF_8)
    end
    return tvb:len()
end

function miaonet.dissector(tvb, _, tree)
    dissect_tcp_pdus(tvb, tree, 4, length, packet)
    return tvb:len()
end

DissectorTable.get("tcp.port"):add(21473, miaonet)
