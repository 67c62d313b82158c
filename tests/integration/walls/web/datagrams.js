// Tries each way of sending UDP to a loopback port, and says what came of it.
window.sendDatagrams = async port => {
  const host = `127.0.0.1:${port}`;
  const urls = [`stun:${host}`, `turn:${host}?transport=udp`, `turn:${host}?transport=tcp`];
  const connection = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
  const candidates = [];
  const gathered = new Promise(done => {
    connection.onicecandidate = ({ candidate }) => (candidate ? candidates.push(candidate.candidate) : done());
  });
  connection.createDataChannel('a');
  await connection.setLocalDescription();

  const peer = new RTCPeerConnection();
  await peer.setRemoteDescription(connection.localDescription);
  await peer.setLocalDescription();
  const sdp = peer.localDescription.sdp.replace(/^a=candidate.*\r\n/gm, '');
  peer.close();
  await connection.setRemoteDescription({ type: 'answer', sdp });
  for (const way of [`udp 2 127.0.0.1 ${port} typ host`, `tcp 1 127.0.0.1 ${port} typ host tcptype passive`]) {
    await connection.addIceCandidate({ candidate: `candidate:1 1 ${way}`, sdpMLineIndex: 0 });
  }
  await gathered;

  const transport = await new WebTransport(`https://${host}/`).ready.then(
    () => 'open',
    () => 'failed',
  );
  return { candidates, transport };
};
