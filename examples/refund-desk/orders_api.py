"""The shop's orders API. As a real one does, it stamps its answers and numbers its refunds."""

import json
import sys
import uuid
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ORDERS = {
    "/orders/1001": {"id": "1001", "item": "teapot", "total": 24, "status": "delivered"},
    "/orders/1002": {"id": "1002", "item": "kettle", "total": 39, "status": "shipped"},
}


class Orders(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path in ORDERS:
            self.answer(200, ORDERS[self.path])
        else:
            self.answer(404, {"error": "no such order"})

    def do_POST(self):
        refund = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(201, {**refund, "refund_id": str(uuid.uuid4())})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({**body, "as_of": datetime.now().isoformat()}).encode())


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8081
    server = ThreadingHTTPServer(("127.0.0.1", port), Orders)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
