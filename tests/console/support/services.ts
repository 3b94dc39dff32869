// What stands around a server in production: a certificate, nginx and PostgreSQL, all on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import { after } from "node:test";
import { eventually } from "./browser";

async function freePort(): Promise<number> {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function run(...words: string[]): string {
  return execFileSync(words[0], words.slice(1), {
    cwd: "/",
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

export function makeCertificate(directory: string): { cert: string; key: string } {
  const [cert, key] = [`${directory}/cert.pem`, `${directory}/key.pem`];
  const name = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  run(
    "openssl",
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-out",
    cert,
    "-keyout",
    key,
    ...name,
  );
  return { cert, key };
}

/** Ends TLS, and passes /console/ to each address in turn. Gives that page's address. */
export async function startNginx(directory: string, addresses: string[]): Promise<string> {
  const prefix = fs.mkdtempSync(`${directory}/nginx-`);
  const { cert, key } = makeCertificate(prefix);
  const port = await freePort();
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  fs.writeFileSync(
    `${prefix}/nginx.conf`,
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off;
      ${scratch.map((name) => `${name}_temp_path ${name};`).join(" ")}
      upstream voxelforge { ${addresses.map((each) => `server ${each};`).join(" ")} }
      server {
        listen 127.0.0.1:${port} ssl http2;
        ssl_certificate ${cert};
        ssl_certificate_key ${key};
        location /console/ {
          proxy_pass http://voxelforge/;
          proxy_http_version 1.1;
          proxy_set_header X-Forwarded-For $remote_addr;
          client_max_body_size 4m;
        }
      }
    }`,
  );
  const child = spawn("/usr/sbin/nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  after(() => child.kill());
  await eventually(() => fs.existsSync(`${prefix}/nginx.pid`));
  return `https://127.0.0.1:${port}/console/`;
}

/** Gives the URL of an empty database. */
export async function startPostgres(): Promise<string> {
  const directory = fs.mkdtempSync(`${os.tmpdir()}/console-postgres-`);
  // PostgreSQL refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--"] : [];
  if (asOwner.length > 0) {
    run("chown", "postgres:", directory);
  }
  const control = (...words: string[]): string =>
    run(...asOwner, `${run("pg_config", "--bindir")}/pg_ctl`, "-D", `${directory}/data`, ...words);
  const port = await freePort();
  control("initdb", "-o", "--no-sync --locale=C --encoding=UTF8 --username=admin --auth=trust");
  control("start", "-l", `${directory}/log`, "-o", `-F -h 127.0.0.1 -p ${port} -k ${directory}`);
  process.on("exit", () => {
    control("stop", "-m", "immediate");
    fs.rmSync(directory, { recursive: true });
  });
  return `postgresql://admin@127.0.0.1:${port}/postgres`;
}
