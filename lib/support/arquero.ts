export * from "npm:arquero@8.0.3";
